! OpenMP's tasking constructs in Fortran. It runs the case that is named, or else lists the cases.
module cases
    implicit none
    integer :: tasks = 0, checksum = 0
contains
    ! Every task calls it once.
    subroutine ran(amount)
        integer, intent(in) :: amount
        !$omp atomic
        tasks = tasks + 1
        !$omp atomic
        checksum = checksum + amount
    end subroutine

    ! The odd columns are done upwards, and the even ones downwards.
    subroutine matrix_product()
        integer, parameter :: n = 24
        integer :: a(n, n), b(n, n), c(n, n), i, j
        logical :: counted
        a = reshape([(mod(i, 7), i = 1, n * n)], [n, n])
        b = transpose(a) + 1
        c = 0
        counted = .false.
        !$omp taskloop num_tasks(5) shared(a, b, c) firstprivate(counted)
        do j = 1, n, 2
            if (.not. counted) call ran(j)
            counted = .true.
            c(:, j) = matmul(a, b(:, j))
        end do
        !$omp taskloop collapse(2) grainsize(17) shared(a, b, c) firstprivate(counted)
        do j = n, 2, -2
            do i = 1, n
                if (.not. counted) call ran(i * j)
                counted = .true.
                c(i, j) = dot_product(a(i, :), b(:, j))
            end do
        end do
        print *, sum(c), all(c == matmul(a, b))
    end subroutine

    subroutine copy_arrays(n)
        integer, intent(in) :: n
        integer, allocatable :: heap(:)
        integer :: automatic(n), fixed(5), i
        heap = [(i, i = 1, n)]
        automatic = 2
        fixed = n
        !$omp task firstprivate(heap, automatic, fixed) if (mod(n, 3) /= 0)
        heap = heap + automatic
        call ran(sum(heap) + sum(fixed))
        !$omp end task
        !$omp taskloop firstprivate(heap) grainsize(1)
        do i = 1, 3
            heap(1) = heap(1) + i
            call ran(sum(heap))
        end do
        heap = 0
    end subroutine

    subroutine firstprivate_arrays()
        integer :: i
        do i = 1, 40
            call copy_arrays(1 + mod(i * 37, 101))
        end do
    end subroutine

    subroutine section_dependences()
        integer :: grid(4, 0:6), round, j
        grid = 1
        do round = 1, 5
            do j = 1, 6
                !$omp task shared(grid) depend(in: grid(:, j - 1)) depend(inout: grid(:, j))
                grid(:, j) = mod(grid(:, j) * 31 + grid(:, j - 1) + round, 1009)
                call ran(grid(4, j))
                !$omp end task
            end do
        end do
        !$omp taskwait depend(in: grid(:, 6))
        print *, grid(:, 6)
        !$omp taskwait
    end subroutine

    recursive integer function fib(n) result(total)
        integer, value :: n
        integer :: first, second
        total = n
        if (n < 2) return
        !$omp task shared(first) final(n < 5) untied
        first = fib(n - 1)
        call ran(first)
        !$omp end task
        second = fib(n - 2)
        !$omp taskwait
        total = first + second
    end function

    subroutine recursion()
        integer :: answer
        answer = fib(14)
        print *, answer
    end subroutine

    subroutine reductions()
        integer :: total, most, i
        total = 0
        most = 0
        !$omp taskgroup task_reduction(+: total)
        do i = 1, 30
            !$omp task in_reduction(+: total)
            total = total + i
            call ran(0)
            !$omp end task
        end do
        !$omp end taskgroup
        !$omp taskloop reduction(max: most) grainsize(1)
        do i = 1, 30
            most = max(most, mod(i * 37, 101))
            call ran(0)
        end do
        print *, total, most
    end subroutine

    subroutine offer(name, run)
        character(*), intent(in) :: name
        interface
            subroutine run()
            end subroutine
        end interface
        character(40) :: wanted
        call get_command_argument(1, wanted)
        if (wanted == '') print '(a)', name
        if (wanted /= name) return
        !$omp parallel
        !$omp single
        call run()
        !$omp end single
        !$omp end parallel
        print '(a, i0)', 'checksum ', checksum
        print '(a, i0)', 'tasks ', tasks
    end subroutine
end module

program arrays
    use cases
    implicit none
    call offer('matrix_product', matrix_product)
    call offer('firstprivate_arrays', firstprivate_arrays)
    call offer('section_dependences', section_dependences)
    call offer('recursion', recursion)
    call offer('reductions', reductions)
end program
